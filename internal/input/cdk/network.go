package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// The values of SubnetType that give a function no way out. It has no public address,
// so an internet gateway is of no use to it.
const (
	isolatedSubnet = "PRIVATE_ISOLATED"
	publicSubnet   = "PUBLIC"
)

// addEndpoint notes an endpoint, unless it is to a service that is known not to be S3.
func (s *Synthesis) addEndpoint(service Snapshot) {
	if h := service.handle(); !strings.HasSuffix(h.class, "AwsService") || strings.HasPrefix(h.member, "S3") {
		s.reachesS3 = true
	}
}

// subnets returns the subnets that props put a function in, if they plainly have no route to the internet.
func (b *builder) subnets(props Snapshot) []model.Subnet {
	vpc := b.constructOf(props.field("vpc"))
	if vpc == nil || vpc.class != jsii.Vpc || b.hasRoutes {
		return nil
	}
	groups, ok := subnetGroups(vpc.props)
	if !ok {
		return nil
	}
	reachesS3 := b.reachesS3 || !vpc.props.field("gatewayEndpoints").isUnset()
	var subnets []model.Subnet
	for _, group := range selectGroups(groups, props.field("vpcSubnets")) {
		natGateways, isCounted := eval.NumberOf(vpc.props.field("natGateways").one())
		if group.kind != isolatedSubnet && group.kind != publicSubnet && (!isCounted || natGateways > 0) {
			return nil
		}
		subnets = append(subnets, model.Subnet{Name: vpc.name + "/" + group.name, Span: vpc.span, ReachesS3: reachesS3, Offline: true})
	}
	return subnets
}

type subnetGroup struct{ name, kind string }

// subnetGroups returns a VPC's SubnetConfiguration or its default, if all of it is known.
func subnetGroups(props Snapshot) ([]subnetGroup, bool) {
	configuration := props.field("subnetConfiguration")
	if configuration.isUnset() {
		if count, ok := eval.NumberOf(props.field("natGateways").one()); ok && count == 0 {
			return []subnetGroup{{"Public", publicSubnet}, {"Isolated", isolatedSubnet}}, true
		}
		return []subnetGroup{{"Public", publicSubnet}, {"Private", "PRIVATE_WITH_EGRESS"}}, props.field("natGateways").isUnset()
	}
	items, open := configuration.items()
	var groups []subnetGroup
	for _, item := range items {
		kind, ok := item.field("subnetType").Text()
		groups, open = append(groups, subnetGroup{item.field("name").Pattern(), kind}), open || !ok
	}
	return groups, !open
}

// selectGroups applies a SubnetSelection. It returns none if the selection is not known.
func selectGroups(groups []subnetGroup, selection Snapshot) []subnetGroup {
	where := func(keep func(subnetGroup) bool) []subnetGroup {
		return slices.DeleteFunc(slices.Clone(groups), func(group subnetGroup) bool { return !keep(group) })
	}
	kind, name := selection.field("subnetType"), selection.field("subnetGroupName")
	switch {
	case !selection.field("subnets").isUnset():
		return nil
	case !kind.isUnset():
		return where(func(group subnetGroup) bool { return group.kind == kind.Pattern() })
	case !name.isUnset():
		return where(func(group subnetGroup) bool { return group.name == name.Pattern() && group.name != eval.Gap })
	}
	if private := where(func(group subnetGroup) bool { return group.kind != isolatedSubnet && group.kind != publicSubnet }); len(private) > 0 {
		return private
	}
	if isolated := where(func(group subnetGroup) bool { return group.kind == isolatedSubnet }); len(isolated) > 0 {
		return isolated
	}
	return groups
}
